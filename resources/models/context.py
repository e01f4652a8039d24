"""How much context a local server needs, and how to give it more."""

LEAST_TOKENS = 8_192
"""Room for an analyst's prompt and its reply."""
RECOMMENDED_TOKENS = 32_768
"""Room for the auditor's batch, which is the longest prompt, and its reply."""


def raise_the_context(needed: int = 0) -> str:
    tokens = max(RECOMMENDED_TOKENS, 1 << needed.bit_length())
    return (
        f"Raise the context size to {tokens:,} tokens: OLLAMA_CONTEXT_LENGTH={tokens} for Ollama, "
        f"-c {tokens} for llama.cpp, or --max-model-len {tokens} for vLLM. Then restart the server."
    )
