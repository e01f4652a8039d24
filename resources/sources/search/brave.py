"""The one read of Brave's web search."""

from resources.governance.limits import Window
from resources.sources.allowlist import Capability, Secret, Service, matching, whole
from resources.sources.search.terms import WEB_QUERY

SERVICE = Service(
    name="brave",
    title="Brave Search",
    module=__name__,
    capabilities=(
        Capability(
            "search",
            "https://api.search.brave.com",
            "/res/v1/web/search",
            required={"q": matching(WEB_QUERY), "count": whole(1, 20)},
        ),
    ),
    address_variable="STOCKPICKER_BRAVE_URL",
    limits=(Window(1, 1.0),),
    connections=1,
    secret=Secret("BRAVE_API_KEY", "Get a key for the Brave Search API.", "X-Subscription-Token", prefix=""),
)
