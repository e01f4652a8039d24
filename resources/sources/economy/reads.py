"""The two keyless reads of economic series."""

from typing import NamedTuple

from resources.governance.limits import Window
from resources.sources.allowlist import Capability, Service, is_day, one_of, whole


class Area(NamedTuple):
    world_bank: str
    bis: str | None


AREAS = {
    "INR": Area("IND", "IN"),
    "USD": Area("USA", "US"),
    "EUR": Area("EMU", "XM"),
    "GBP": Area("GBR", "GB"),
    "JPY": Area("JPN", "JP"),
    "CAD": Area("CAN", "CA"),
    "AUD": Area("AUS", "AU"),
    "CHF": Area("CHE", "CH"),
    "CNY": Area("CHN", "CN"),
    "HKD": Area("HKG", "HK"),
    "KRW": Area("KOR", "KR"),
    "BRL": Area("BRA", "BR"),
    "ZAR": Area("ZAF", "ZA"),
    "SEK": Area("SWE", "SE"),
    "SGD": Area("SGP", None),
}
"""The economy behind each currency."""
INDICATORS = {"gdp_growth_real_annual": "NY.GDP.MKTP.KD.ZG", "cpi_inflation_annual": "FP.CPI.TOTL.ZG"}

SERVICE = Service(
    name="economy",
    title="The World Bank or the BIS",
    module=__name__,
    capabilities=(
        Capability(
            "world_bank_indicator",
            "https://api.worldbank.org",
            "/v2/country/{country}/indicator/{indicator}",
            {
                "country": one_of(*(area.world_bank for area in AREAS.values())),
                "indicator": one_of(*INDICATORS.values()),
                "format": one_of("json"),
                "per_page": whole(1, 1000),
            },
        ),
        Capability(
            "bis_policy_rate",
            "https://stats.bis.org",
            "/api/v2/data/dataflow/BIS/WS_CBPOL/1.0/D.{area}",
            {
                "area": one_of(*(area.bis for area in AREAS.values() if area.bis)),
                "format": one_of("csv"),
                "startPeriod": is_day,
            },
        ),
    ),
    address_variable="STOCKPICKER_ECONOMY_URL",
    limits=(Window(5, 1),),
    connections=2,
    accept="*/*",
)
