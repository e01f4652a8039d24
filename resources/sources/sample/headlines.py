"""Sample headlines: results that match the accounts, good and bad news, and the noise of a real feed."""

import datetime as dt

import numpy as np

from resources.sources.sample import chance
from resources.sources.sample.business import Business
from resources.sources.sample.companies import Company, date_of, day_number
from resources.sources.sample.served import Headline, Statements
from schemas.runs import IST

DAYS = 30
PUBLISHED = dt.time(0, 0)
"""Every headline is out by the start of its day, so runs at any hour of one day see the same ones."""
_STORIES = (
    "{name} wins order worth Rs {amount} crore",
    "{name} board approves share buyback of Rs {amount} crore",
    "Brokerage upgrades {name} to buy, raises target price",
    "{name} to invest Rs {amount} crore in expansion",
    "{name} credit rating upgraded on lower debt",
    "{name} raises dividend after record year",
    "Regulator imposes penalty of Rs {amount} lakh on {name}",
    "Brokerage downgrades {name} to sell, cuts target price",
    "{name} chief financial officer resigns",
    "{name} receives tax demand of Rs {amount} crore",
    "{name} to hold investor meeting next week",
    "{name} appoints new independent director",
    "{name} schedules annual general meeting",
    "Stocks to watch today: {name} and six others",
    "{name} share price today: live updates",
    "Market wrap: indices end flat in a quiet session",
)
_SUMMARY = "A fictional item from the sample market."


def headlines(company: Company, date: dt.date, statements: Statements) -> list[Headline]:
    """Those of the last thirty days, newest first."""
    name = company.name.removesuffix(" Ltd.")
    days = np.arange(day_number(date), day_number(date) - DAYS, -1)
    draws = chance.uniform(chance.seed_of(company.seed, "news"), days + 2**20)
    titles = [
        (date_of(day), _story(company, name, day))
        for day in days[draws < company.trait("coverage", 0, 0.22)].tolist()
    ]
    if profits := statements.get(("Q", "net_profit")):
        (end, latest), (_, before) = profits[:2]
        reported = Business(company).results_day(end) + dt.timedelta(days=1)
        if (date - reported).days < DAYS:
            titles.append((reported, _results(name, latest, before)))
    return [
        Headline(
            dt.datetime.combine(day, PUBLISHED, IST),
            title,
            _SUMMARY,
            f"https://news.example/{company.stem.lower()}/{day}-{len(title)}",
        )
        for day, title in sorted(titles, reverse=True)
    ]


def _story(company: Company, name: str, day: int) -> str:
    amount = 10 * int(company.trait(f"amount {day}", 4, 90))
    return chance.pick(company.seed, f"story {day}", _STORIES).format(name=name, amount=amount)


def _results(name: str, latest: float, before: float) -> str:
    if latest < 0:
        return f"{name} posts quarterly net loss of Rs {-latest:,.0f} crore"
    if before <= 0:
        return f"{name} returns to profit, earning Rs {latest:,.0f} crore in the quarter"
    change = 100 * (latest / before - 1)
    moved = f"{'rises' if change > 0 else 'falls'} {abs(change):.0f}%" if abs(change) >= 1 else "is flat"
    return f"{name} net profit {moved} on the quarter, at Rs {latest:,.0f} crore"
