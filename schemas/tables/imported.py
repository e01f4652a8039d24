"""What `import` read from each download, as it stood there. A data folder's tables are rebuilt from these."""

from schemas.tables.provenance import PROVENANCE
from schemas.tables.source import SYMBOL
from schemas.tables.table import Field, Table

_ISIN = Field("isin", "label", "The share's ISIN.", nullable=True)

PRICE_FACTS = Table(
    "prices",
    "Daily prices under the ticker of their day.",
    (
        SYMBOL,
        Field("date", "date", "The trading day."),
        *(Field(name, "float", f"The day's {name}.") for name in ("open", "high", "low", "close", "volume")),
        Field("traded", "bool", "True for prices as traded, false for prices adjusted by their provider."),
        Field("adj_factor", "float", "The provider's own adjustment, if it gives one.", nullable=True),
        Field("series", "label", "The exchange's series, in lower case.", nullable=True),
        _ISIN,
        *PROVENANCE,
    ),
)

COMPANY_FACTS = Table(
    "companies",
    "Rows of lists of companies.",
    (
        SYMBOL,
        Field("name", "text", "The company's name.", nullable=True),
        _ISIN,
        Field("industry", "text", "The exchange's industry.", nullable=True),
        Field("kind", "text", "What sort of company it is.", nullable=True),
        Field("currency", "text", "ISO code of the price's currency.", nullable=True),
        Field("face_value", "float", "Face value of one share.", nullable=True),
        Field("tick_size", "float", "Smallest step of the price.", nullable=True),
        Field("member", "bool", "True in a constituents list, false in a list that only describes."),
        Field("as_of", "date", "A day on or after which the list was made.", nullable=True),
        *PROVENANCE,
    ),
)

ACTION_FACTS = Table(
    "actions",
    "Corporate actions. Those of the exchange have only a subject.",
    (
        SYMBOL,
        Field("ex_date", "date", "The first day of trading without the entitlement."),
        Field("kind", "text", "What sort of action it is.", nullable=True),
        Field("subject", "text", "The exchange's wording.", nullable=True),
        Field("price_factor", "float", "What earlier prices are multiplied by.", nullable=True),
        *PROVENANCE,
    ),
)

CHANGE_FACTS = Table(
    "changes",
    "Tickers that were renamed.",
    (
        Field("date", "date", "The first day under the new ticker."),
        Field("old", "text", "The ticker before."),
        Field("new", "text", "The ticker after."),
        *PROVENANCE,
    ),
)

STATEMENT_FACTS = Table(
    "statements",
    "Lines of the accounts. A workbook names its company but not its ticker.",
    (
        Field("symbol", "label", "The ticker, if the user gave it.", nullable=True),
        Field("company", "label", "The name in the workbook."),
        Field("face_value", "float", "Face value of one share.", nullable=True),
        Field("statement", "label", "income, balance or cash_flow."),
        Field("freq", "label", "Y or Q."),
        Field("period_end", "date", "The period's last day."),
        Field("item", "label", "The line."),
        Field("value", "float", "The figure, in `unit`."),
        Field("unit", "label", "inr_crore, inr_per_share or shares."),
        Field("months", "float", "Months since the period before.", nullable=True),
        *PROVENANCE,
    ),
)

FACTS = {
    table.name: table for table in (PRICE_FACTS, COMPANY_FACTS, ACTION_FACTS, CHANGE_FACTS, STATEMENT_FACTS)
}
