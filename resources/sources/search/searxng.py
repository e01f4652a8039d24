"""The one read of a SearXNG server that the user runs."""

from resources.governance.limits import Window
from resources.sources.allowlist import Capability, Outcome, Service, judge_by_status, matching, one_of
from resources.sources.search.terms import WEB_QUERY


def _judge(status: int, body: bytes) -> Outcome:
    if status == 403:
        return Outcome("stop", "HTTP 403. Add json to search.formats in its settings.yml.")
    return judge_by_status(status, body)


SERVICE = Service(
    name="searxng",
    title="SearXNG",
    module=__name__,
    capabilities=(
        Capability(
            "search",
            "https://searxng.invalid",  # It has no public address, so the variable must give one.
            "/search",
            required={"q": matching(WEB_QUERY), "format": one_of("json")},
        ),
    ),
    address_variable="STOCKPICKER_SEARXNG_URL",
    limits=(Window(2, 1.0),),
    connections=1,
    self_hosted=True,
    judge=_judge,
)
