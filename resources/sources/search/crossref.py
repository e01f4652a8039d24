"""The one read of Crossref, which indexes SSRN's papers. SSRN's own site refuses programs."""

from resources.governance.limits import Window
from resources.sources.allowlist import Capability, Service, matching, one_of, whole
from resources.sources.search.terms import WORDS

SSRN_PREFIX = "10.2139"
FIELDS = "DOI,title,abstract,created"

SERVICE = Service(
    name="ssrn",
    title="SSRN (Crossref)",
    module=__name__,
    capabilities=(
        Capability(
            "search",
            "https://api.crossref.org",
            f"/prefixes/{SSRN_PREFIX}/works",
            required={
                "query": matching(WORDS),
                "rows": whole(1, 20),
                "select": one_of(FIELDS),
                "filter": matching(r"from-created-date:\d{4}-\d\d-\d\d"),
            },
        ),
    ),
    address_variable="STOCKPICKER_CROSSREF_URL",
    limits=(Window(1, 1.0),),
    connections=1,
)
