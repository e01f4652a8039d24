"""The sample market's allowlist: Upstox's reads, with a fictional index and no limits."""

from dataclasses import replace

from resources.sources.upstox import reads as upstox

INDICES = {"SAMPLE INDEX": "Sample Index"}
SERVICE = replace(
    upstox.SERVICE,
    name="sample",
    title="The sample market",
    module=__name__,
    connections=3,  # Loopback has no latency to hide, and each connection costs the client time.
    capabilities=upstox.capabilities(INDICES.values()),
)
