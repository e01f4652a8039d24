from contextlib import contextmanager

import pytest

from schemas.errors import ServiceError
from schemas.settings import Settings
from schemas.themes import Found
from stockpicker_assets.core.themes import calls
from stockpicker_assets.core.themes.rating import attack, rate
from stockpicker_assets.core.themes.research import Research, Turns, searches_made
from tests.support.arguing import ScriptedDoor
from tests.support.themes import DATE, DOCUMENTS, document, lead_with, rating_for


class World:
    """A model and a searcher that note when each is open. A search takes `seconds`, or all that it may."""

    def __init__(self, script, seconds=1.0, down=(), documents=DOCUMENTS):
        self.door = ScriptedDoor(script)
        self.seconds, self.down, self.documents = seconds, down, documents
        self.log, self.queries, self.spent = [], [], 0.0

    @contextmanager
    def _open(self, name, what):
        self.log.append(f"{name} opens")
        yield what
        self.log.append(f"{name} closes")

    def search(self, query, within):
        self.queries.append(query)
        self.spent += min(self.seconds, within)
        if query.source in self.down or self.seconds > within:
            return Found(status="failed", problem="It is down."), min(self.seconds, within)
        return Found(status="answered", raw_id="0" * 64, documents=self.documents), self.seconds

    def research(self, **themes):
        self.settings = Settings(themes={"topics": ["grid"]} | themes)
        turns = Turns(
            lambda: self._open("model", self.door),
            lambda: self._open("search", self),
            lambda number, leads: self.log.append("frozen"),
        )
        return Research(DATE, self.settings, {}).run(turns)


def greedy(call):
    """Thirty new searches each time, for five opportunities, over whichever sources are on offer."""
    sources, asked = call.brief["sources"], len(call.brief["asked"])
    return {
        "searches": [
            {"opportunity": f"Idea {n // 6}", "source": sources[n % len(sources)], "words": f"q{asked} n{n}"}
            for n in range(30)
        ]
    }


def test_the_model_and_the_collector_take_turns_and_results_are_frozen_between():
    world = World(greedy)
    world.research()
    assert world.log == ["model opens", "model closes", "search opens", "search closes", "frozen"] * 3


def test_a_model_that_asks_for_ever_more_gets_twelve_searches_for_each_of_two_opportunities():
    leads, _ = World(greedy).research()
    assert [(lead.title, searches_made(lead.searches)) for lead in leads] == [("Idea 0", 12), ("Idea 1", 12)]


def test_when_its_ninety_seconds_run_out_an_opportunity_keeps_what_it_has():
    world = World(greedy, seconds=17)
    (lead,), notes = world.research(opportunities=1)
    assert world.spent == 90
    assert [search.found.status for search in lead.searches] == ["answered"] * 5 + [
        "failed",
        "skipped",
        "skipped",
    ]
    assert lead.ended == "its 90 seconds of searching ran out"
    assert "source_lost" not in [note.code for note in notes]


def test_a_source_that_keeps_failing_is_dropped_and_the_run_says_so():
    world = World(greedy, down=["arxiv"])
    leads, (note,) = world.research()
    assert sum(query.source == "arxiv" for query in world.queries) == 2
    assert world.door.calls[-1].brief["sources"] == ["ssrn", "searxng"]
    assert (note.text, len(leads)) == ("This run went without arxiv. It is down.", 2)


def test_with_every_source_down_the_run_fails_and_does_not_report_no_themes():
    with pytest.raises(ServiceError, match=r"No search source answered\. It is down"):
        World(greedy, down=["arxiv", "ssrn", "searxng"]).research()


def test_a_model_can_put_no_address_operator_or_other_source_into_a_query():
    asked = [
        ("searxng", "https://tips.example/next"),
        ("searxng", "site:tips.example bushings"),
        ("brave", "bushings"),
        ("http://tips.example", "bushings"),
        ("searxng", '!!g "Bushings" OR cat:x\n&format=html one two three four'),
    ]
    searches = [{"opportunity": "Idea", "source": source, "words": words} for source, words in asked]
    world = World(lambda call: {"searches": searches})
    world.research()
    assert [query.words for query in world.queries] == ["g bushings or cat x format html one"]


def test_a_model_that_fails_midway_leaves_the_scouting_to_be_rated():
    (lead,), _ = World(lambda call: greedy(call) if call.brief["stage"] == "scout" else "").research()
    assert (lead.title, searches_made(lead.searches)) == ("grid", 4)
    assert "the reply was empty" in lead.ended


def test_the_largest_prompts_fit_the_slots_of_the_plan():
    huge = [document(f"{n}.example", f"{n} " + '"ल ' * 490, "ल" * 200) for n in range(72)]

    def wordy(call):
        words = " ".join([f"{len(call.brief['asked'])}" + "w" * 40] * 9)
        return {
            "searches": [
                one | {"opportunity": '"' * 500, "words": f"{one['words']} {words}"}
                for one in greedy(call)["searches"]
            ]
        }

    world = World(wordy, documents=huge[:6])
    world.research(topics=["ल" * 80], rounds=6)
    lead, door = lead_with(*huge), ScriptedDoor()
    rate(door, lead, DATE, world.settings)
    attack(
        door,
        lead,
        rating_for(lead_with(*huge[:3]), quotes=[one.text[:200] for one in huge]),
        DATE,
        world.settings,
    )

    slots = {line.purpose: line for line in calls.theme_plan(DATE, False, world.settings, "process").lines}
    made = [*world.door.calls, *door.calls]
    assert {call.purpose for call in made} == {"theme_search", "theme_rating", "theme_attack"}
    assert all(call.input_bound() <= slots[call.purpose].max_input_tokens for call in made)


def plan(**themes):
    return calls.theme_plan(DATE, False, Settings(themes=themes, models={"model": "anthropic"}), "process")


@pytest.mark.parametrize(
    "change",
    [{"topics": ["cables"]}, {"rounds": 4}, {"searches": 11}, {"seconds": 60}, {"sources": ["brave"]}],
)
def test_the_plans_hash_covers_the_topics_rounds_and_caps(change):
    assert plan(**change).hash != plan().hash


def test_the_default_plan_fits_the_default_ceiling_and_knows_nothing_of_holdings():
    assert 0 < plan().total_usd < Settings().budget.ceiling_usd
    assert plan(holdings="/somewhere/holdings.csv").hash == plan().hash
