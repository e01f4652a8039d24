"""The sample market's allowlist: Upstox's reads, with a fictional index and no limits."""

from dataclasses import replace

from resources.sources.upstox import reads as upstox

INDICES = {"SAMPLE INDEX": "Sample Index"}
SERVICE = replace(
    upstox.SERVICE,
    name="sample",
    title="The sample market",
    module=__name__,
    capabilities=upstox.capabilities(INDICES.values()),
)
