"""A company's industry and kind, where a list gives an old name for one or nothing for the other."""

import pandas as pd

FINANCIAL_SERVICES = "Financial Services"
FINANCIAL_KINDS = ("bank", "lender", "insurer")

# NSE replaced its industries in 2022. One that was split goes to the larger of its successors.
_OLD_INDUSTRIES = {
    "AUTOMOBILE": "Automobile and Auto Components",
    "CEMENT & CEMENT PRODUCTS": "Construction Materials",
    "CHEMICALS": "Chemicals",
    "CONSTRUCTION": "Construction",
    "CONSUMER GOODS": "Fast Moving Consumer Goods",
    "CONSUMER SERVICES": "Consumer Services",
    "ENERGY": "Oil Gas & Consumable Fuels",
    "FERTILISERS & PESTICIDES": "Chemicals",
    "FINANCIAL SERVICES": FINANCIAL_SERVICES,
    "HEALTHCARE SERVICES": "Healthcare",
    "INDUSTRIAL MANUFACTURING": "Capital Goods",
    "IT": "Information Technology",
    "MEDIA & ENTERTAINMENT": "Media Entertainment & Publication",
    "MEDIA ENTERTAINMENT & PUBLICATION": "Media Entertainment & Publication",
    "METALS": "Metals & Mining",
    "OIL & GAS": "Oil Gas & Consumable Fuels",
    "PAPER": "Forest Materials",
    "PAPER AND JUTE": "Forest Materials",
    "PHARMA": "Healthcare",
    "POWER": "Power",
    "SERVICES": "Services",
    "TELECOM": "Telecommunication",
    "TEXTILES": "Textiles",
}

# Later patterns win: a small finance bank is a bank.
_KIND_IN_NAME = {
    "lender": r"\b(?:finance|fincorp|financiers?|financing|housing fin|fin homes|microfin\w*|credit\w*)\b",
    "insurer": r"\b(?:insurance|assurance|reinsurance)\b",
    "bank": r"\bbank\b|\bbancorp\b|^\S+(?:bank|bnk)$",
}


def current_industry(industries: pd.Series) -> pd.Series:
    return industries.map(_OLD_INDUSTRIES).fillna(industries).astype("str")


def kind_from_name(names: pd.Series, industries: pd.Series) -> pd.Series:
    """A first guess. The accounts correct it later, since only a lender's have a financing profit."""
    may_be_financial = industries.isna() | industries.str.contains("financ|bank|insur", case=False)
    kinds = pd.Series("general", index=names.index, dtype="str")
    for kind, pattern in _KIND_IN_NAME.items():
        kinds[may_be_financial & names.str.contains(pattern, case=False)] = kind
    return kinds
