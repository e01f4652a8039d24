import os
import signal
from contextlib import contextmanager

import orjson
import pytest

from resources.governance import children
from resources.governance.limits import Window
from resources.sources.allowlist import Read
from resources.sources.collector import link
from resources.sources.collector.connection import Collector
from resources.sources.sample.loopback import Fault, LoopbackServer, Response
from resources.sources.sample.server import BAD_TOKEN, OVER_LIMIT
from resources.sources.upstox.reads import SERVICE
from schemas.errors import InputError, RefusedError, ServiceError
from schemas.settings.collect import CollectSettings

TOKEN = "a-token-that-must-not-leak"
QUICK = CollectSettings(retries=2, retry_wait_seconds=0, lease_wait_seconds=0)


class Echo(LoopbackServer):
    def answer(self, request):
        return Response(200, orjson.dumps({"target": request.target}))


def reads(count):
    return [Read("key_ratios", {"isin": f"INE{number:04d}01010"}) for number in range(count)]


def requests_in(home):
    return [entry["data"] for entry in home.ledger.entries() if entry["kind"] == "request"]


@pytest.fixture
def connect(home, monkeypatch):
    monkeypatch.setenv("UPSTOX_ANALYTICS_TOKEN", TOKEN)

    @contextmanager
    def connected(*faults, settings=QUICK, limits=()):
        with (
            Echo(limits, faults) as server,
            Collector(home, "run", SERVICE, settings, address=server.url, limits=limits) as collector,
        ):
            yield server, collector

    return connected


@pytest.fixture
def started(monkeypatch):
    """The environment and the process of each child."""
    seen = []

    @contextmanager
    def watched(module, environment, lease):
        with children.child(module, environment, lease) as process:
            seen.append((environment, process))
            yield process

    monkeypatch.setattr(link, "child", watched)
    return seen


def test_replies_come_in_order_with_their_bytes_kept_and_each_in_the_ledger(home, connect):
    with connect() as (server, collector):
        replies = collector.fetch(reads(20), orjson.loads)

    assert [reply.value["target"].split("/")[3] for reply in replies] == [r.params["isin"] for r in reads(20)]
    assert all(orjson.loads(home.raw.get(reply.raw_id)) == reply.value for reply in replies)
    sent = sorted(server.url + request.target for request in server.requests)
    assert sorted(entry["url"] for entry in requests_in(home)) == sent
    announced = [entry["data"]["urls"] for entry in home.ledger.entries() if entry["kind"] == "sending"]
    assert sorted(url for urls in announced for url in urls) == sent


def test_the_token_goes_to_the_api_but_not_to_the_public_file_and_the_client_names_itself(connect):
    with connect() as (server, collector):
        collector.fetch([Read("instrument_master")], orjson.loads)
        collector.fetch(reads(1), orjson.loads)

    master, ratios = server.requests
    assert "authorization" not in master.headers
    assert ratios.headers["authorization"] == f"Bearer {TOKEN}"
    assert ratios.headers["user-agent"].startswith("stockpicker/")


def test_the_child_gets_its_own_secret_alone_and_is_gone_when_the_block_ends(connect, started, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "the-other-secret")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with connect() as (_, collector):
        collector.fetch(reads(1), orjson.loads)

    ((environment, process),) = started
    assert environment == {"UPSTOX_ANALYTICS_TOKEN": TOKEN}
    assert process.poll() is not None


def test_no_model_can_start_while_the_market_is_live(home, connect):
    with connect() as (_, collector):
        collector.fetch(reads(1), orjson.loads)
        with pytest.raises(RefusedError, match="never live together"), home.leases.hold("model", None, 0):
            pass
    with home.leases.hold("model", None, 0) as lease:
        assert lease.side == "model"


def test_no_request_leaves_while_a_model_is_live(home, connect, started):
    with (
        home.leases.hold("model", None, 0),
        connect() as (server, collector),
        pytest.raises(RefusedError, match="A model is live"),
    ):
        collector.fetch(reads(1), orjson.loads)
    assert (server.requests, started) == ([], [])


def test_one_read_outside_the_allowlist_stops_all_of_them(connect):
    with connect() as (server, collector), pytest.raises(RefusedError):
        collector.fetch([*reads(3), Read("key_ratios", {"isin": "../../user"})], orjson.loads)
    assert server.requests == []


def test_the_child_checks_the_allowlist_again(home):
    with (
        Echo() as server,
        home.leases.hold("market", None, 0) as lease,
        link.start_child(
            {}, {"module": SERVICE.module, "address": server.url, "timeout": 30}, lease
        ) as child,
    ):
        child.send({"id": 0, "capability": "key_ratios", "params": {"isin": "../../user"}})
        header, _ = child.receive()
    assert "not on the allowlist" in header["refused"]
    assert server.requests == []


def test_a_redirect_is_not_followed(connect):
    moved = Fault(response=Response(302, headers={"Location": "/elsewhere"}))
    with connect(moved) as (server, collector), pytest.raises(ServiceError, match="never followed"):
        collector.fetch(reads(1), orjson.loads)
    assert len(server.requests) == 1


def test_passing_faults_are_retried_and_every_try_is_in_the_ledger(home, connect):
    faults = [Fault(response=each) for each in (None, Response(503), OVER_LIMIT, Response(200, b"<html>"))]
    with connect(*faults, settings=QUICK.model_copy(update={"retries": 4})) as (_, collector):
        (reply,) = collector.fetch(reads(1), orjson.loads)

    assert reply.value
    assert [entry["status"] for entry in requests_in(home)] == [None, 503, 429, 200, 200]


@pytest.mark.parametrize(
    ("response", "says", "not_said", "tries"),
    [
        (OVER_LIMIT, "rate limit", "token", 3),
        (BAD_TOKEN, "refusal of the token.*UPSTOX_ANALYTICS_TOKEN", "rate limit", 1),
        (BAD_TOKEN._replace(status=400), "refusal of the token", "rate limit", 1),
        (Response(403, b"error code: 1010"), "Cloudflare", "rate limit", 1),
        (Response(403, b'{"error_code":1010,"retryable":false}'), "Cloudflare", "expired", 1),
        (Response(500), "HTTP 500", "token", 3),
    ],
)
def test_each_refusal_is_told_from_the_others(connect, response, says, not_said, tries):
    with (
        connect(Fault(response=response, times=None)) as (server, collector),
        pytest.raises(ServiceError, match=says) as raised,
    ):
        collector.fetch(reads(1), orjson.loads)
    assert not_said not in str(raised.value)
    assert len(server.requests) == tries


def test_retry_after_is_obeyed(connect):
    with connect(Fault(response=OVER_LIMIT._replace(headers={"Retry-After": "1"}))) as (server, collector):
        collector.fetch(reads(1), orjson.loads)
    assert server.requests[1].at - server.requests[0].at >= 1


def test_one_company_that_always_fails_is_reported_and_the_rest_go_on(connect):
    with connect(Fault("INE0007", Response(500), times=None)) as (_, collector):
        replies = collector.fetch(reads(60), orjson.loads)
    assert [(at, reply.status, reply.value) for at, reply in enumerate(replies) if reply.failed] == [
        (7, 500, None)
    ]


def test_an_outage_stops_the_run_early(connect):
    with (
        connect(Fault(response=Response(503), times=None)) as (server, collector),
        pytest.raises(ServiceError),
    ):
        collector.fetch(reads(200), orjson.loads)
    assert len(server.requests) < 60


def test_a_token_that_the_service_echoes_reaches_no_file(home, connect):
    echo = Fault(response=Response(400, f'{{"message": "bad {TOKEN}"}}'.encode()))
    with connect(echo) as (_, collector), pytest.raises(ServiceError) as raised:
        collector.fetch(reads(1), orjson.loads)

    assert home.raw.get(requests_in(home)[0]["raw_id"]) == b'{"message": "bad [redacted]"}'
    assert TOKEN not in str(raised.value)
    assert not any(TOKEN.encode() in path.read_bytes() for path in home.path.rglob("*") if path.is_file())


def test_requests_keep_to_the_limits(connect):
    with connect(limits=[Window(3, 0.05), Window(10, 0.4)]) as (server, collector):
        collector.fetch(reads(31), orjson.loads)
    assert (len(server.requests), server.throttled) == (31, 0)


def test_a_new_collector_waits_for_what_an_earlier_one_sent(connect):
    with connect(limits=[Window(2, 600)]) as (_, collector):
        collector.fetch(reads(2), orjson.loads)
    with connect(limits=[Window(2, 600)]) as (server, collector), pytest.raises(ServiceError, match="finish"):
        collector.fetch(reads(1), orjson.loads, within=1)
    assert server.requests == []


def test_a_service_that_hangs_meets_the_deadline(connect):
    with connect(Fault(delay=20)) as (_, collector), pytest.raises(ServiceError, match="did not finish"):
        collector.fetch(reads(1), orjson.loads, within=1)


def test_a_killed_child_is_one_clear_error_and_frees_the_lease(home, connect, started):
    with connect() as (_, collector):
        collector.fetch(reads(1), orjson.loads)
        os.kill(started[0][1].pid, signal.SIGKILL)
        started[0][1].wait()
        with pytest.raises(ServiceError, match="Run again to resume"):
            collector.fetch(reads(1), orjson.loads)
        with home.leases.hold("model", None, 0):
            pass


def test_without_a_token_no_lease_is_taken(home, connect, monkeypatch):
    monkeypatch.delenv("UPSTOX_ANALYTICS_TOKEN")
    with connect() as (_, collector), pytest.raises(InputError, match="UPSTOX_ANALYTICS_TOKEN is not set"):
        collector.fetch(reads(1), orjson.loads)
    assert home.ledger.head() is None
