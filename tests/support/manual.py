"""Reads served pages as a browser would, to follow their links."""

from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag, urljoin

BASE = "http://localhost/maps/"


class Served(HTMLParser):
    """The ids of one page, and the whole addresses of its links and pictures."""

    def __init__(self, reply):
        super().__init__()
        self.status, self.base = reply.status_code, str(reply.url)
        self.ids, self.links, self.pictures = [], [], []
        if reply.headers["content-type"].startswith("text/html"):
            self.feed(reply.text)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        if "id" in attributes:
            self.ids.append(attributes["id"])
        if tag == "base":
            self.base = urljoin(self.base, attributes["href"])
        elif "href" in attributes:
            self.links.append(urljoin(self.base, attributes["href"]))
        elif "src" in attributes:
            self.pictures.append(urljoin(self.base, attributes["src"]))


@cache
def served(client, url):
    return Served(client.get(url))


def is_alive(client, link):
    """Whether a link, whole or relative to the workbench, leads to a page that has its anchor."""
    url, anchor = urldefrag(urljoin(BASE, link))
    return served(client, url).status == 200 and (not anchor or unquote(anchor) in served(client, url).ids)
