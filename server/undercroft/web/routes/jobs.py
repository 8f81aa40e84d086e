"""Surveys, searches and impact reports, which run in the background."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response

from undercroft.core.problems import RequestError
from undercroft.formats.picture import change_picture, png
from undercroft.store.job_board import JobBoard
from undercroft.survey.comparison import SavedSurvey, compare
from undercroft.survey.query import written
from undercroft.survey.reports import MEDIA_TYPES, render
from undercroft.survey.search import query_names
from undercroft.web.dependencies import TheWorkspace, json_response, listing
from undercroft.web.job_request import JobRequest
from undercroft.web.level_request import Body

router = APIRouter(tags=["Surveys"])


async def _jobs(request: Request) -> JobBoard:
    jobs: JobBoard = request.app.state.jobs
    return jobs


TheJobs = Annotated[JobBoard, Depends(_jobs)]


class SurveyPair(Body):
    before: dict[str, Any]
    after: dict[str, Any]


def _described(jobs: JobBoard, job_id: str) -> dict[str, Any]:
    status = jobs.status(job_id)
    return status | {"result": None if status["state"] == "running" else jobs.result(job_id)}


@router.post("/jobs", status_code=202)
def start_job(workspace: TheWorkspace, jobs: TheJobs, body: JobRequest, request: Request) -> Response:
    """Start a `survey`, a `find` or an `impact`, on the library as it is now."""
    job_id = jobs.start(body.study(workspace))
    return json_response(_described(jobs, job_id), 202, {"Location": str(request.url_for("get_job", id=job_id))})


@router.get("/jobs")
def list_jobs(jobs: TheJobs) -> Response:
    """The jobs that are running or recent, newest first and without their results."""
    return listing([{key: job[key] for key in job if key != "so_far"} for job in jobs.newest_first()])


@router.get("/jobs/{id}")
def get_job(jobs: TheJobs, id: str) -> Response:
    """A job's `state` and `progress`; what it has found `so_far`; and its `result` once it has ended."""
    return json_response(_described(jobs, id))


@router.delete("/jobs/{id}", status_code=204)
def delete_job(jobs: TheJobs, id: str) -> None:
    """Cancel a running job, which keeps the result of the seeds that were done. Forget one that has ended."""
    jobs.delete(id)


@router.post("/jobs/{id}/cancel", status_code=204)
def cancel_job(jobs: TheJobs, id: str) -> None:
    """Cancel a job if it still runs. Unlike DELETE, this cannot lose the result of one that has just ended."""
    jobs.cancel(id)


@router.get("/jobs/{id}/result", responses={200: {"content": {"text/csv": {}, "text/plain": {}}}})
def get_result(
    jobs: TheJobs, id: str, form: Annotated[Literal["json", "csv", "txt"], Query(alias="format")] = "json"
) -> Response:
    """The result alone, as the command line would print it."""
    job = _described(jobs, id)
    if job["result"] is None:
        raise RequestError("no-result", job["error"]["detail"] if job["error"] else "The job is still running.")
    return Response(render(job["result"], form), media_type=MEDIA_TYPES[form])


@router.get("/jobs/{id}/picture", responses={200: {"content": {"image/png": {}}}}, response_class=Response)
def get_change_picture(jobs: TheJobs, id: str, seed: int, depth: int = 1) -> Response:
    """One level of an impact report before and after, with the cells that differ marked."""
    return Response(png(change_picture(*jobs.impact(id).sides(seed, depth))), media_type="image/png")


@router.get("/figures")
def list_figures(workspace: TheWorkspace) -> Response:
    """The names that a query can use."""
    return listing([written(name) for name in query_names(workspace.snapshot())])


@router.post("/surveys/compare")
def compare_surveys(body: SurveyPair) -> Response:
    """The figures that moved between two surveys' results."""
    before, after = SavedSurvey.of(body.before, "The earlier file"), SavedSurvey.of(body.after, "The later file")
    return json_response(compare(before, after))
