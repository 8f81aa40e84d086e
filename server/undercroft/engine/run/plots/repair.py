"""What defeats do to a network. Each changes only what lies deeper than the agent who was defeated."""

from collections.abc import Iterator

from undercroft.engine.run.network import ActiveScheme, Agent, Network

DEFEATED = "defeated-"


def repaired(network: Network, flags: frozenset[str]) -> Network:
    agents, reserves = list(network.agents), list[Agent]()
    for reserve in network.reserves:
        is_called = f"{DEFEATED}{reserve.after}" in flags and any(agent.id == reserve.after for agent in agents)
        (agents if is_called else reserves).append(reserve)
    defeated = [agent.id for agent in agents if f"{DEFEATED}{agent.id}" in flags]
    successors = {agent.after: agent for agent in agents if agent.kind == "successor"}

    def carried_on(scheme: ActiveScheme) -> Iterator[ActiveScheme]:
        """The scheme up to the defeat of its agent or a helper, and then as each successor resumes it."""
        stops = [each.depth for each in (scheme.agent, *scheme.helpers) if each.id in defeated]
        last = max(min(stops), scheme.agent.depth) if stops else scheme.depths[-1]
        yield scheme._replace(depths=[depth for depth in scheme.depths if depth <= last])
        if heir := successors.get(scheme.agent.id):
            yield from carried_on(_taken_over(scheme, heir))

    schemes = [each for scheme in network.schemes for each in carried_on(scheme)]
    return network._replace(agents=agents, reserves=reserves, schemes=schemes, defeated=defeated)


def _taken_over(scheme: ActiveScheme, heir: Agent) -> ActiveScheme:
    depths = [heir.depth, *(depth for depth in scheme.depths if depth > heir.depth)]
    return scheme._replace(id=f"{scheme.id}-resumed", agent=heir, helpers=(), depths=depths)
