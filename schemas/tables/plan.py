"""The spend plan as a table."""

from schemas.tables.table import Field, Table

SPEND_PLAN = Table(
    "spend_plan",
    "Every model call that the run may make, then the spares. `worst_usd` adds up to the total.",
    (
        Field("line", "int", "The row's place in the plan, from 1.", low=1),
        Field("plan_hash", "label", "The hash that approves the whole plan."),
        Field("purpose", "label", "What the call is for, or `spare`."),
        Field("tickets", "int", "How many requests the row allows.", low=0),
        Field("lane", "label", "The lane, or `audit`.", nullable=True),
        Field("symbols", "json", "The companies that the call is about.", nullable=True),
        Field("provider", "label", "Who serves the model.", nullable=True),
        Field("model", "label", "The model's name.", nullable=True),
        Field("effort", "label", "Thinking effort. Null is no thinking.", nullable=True),
        Field("call", "text", "The request's digest. Null if it depends on earlier replies.", nullable=True),
        Field("max_input_tokens", "int", "The input bound. 0 for spares, which take their call's.", low=0),
        Field("max_output_tokens", "int", "The output cap. 0 for spares, which take their call's.", low=0),
        Field("cached", "bool", "Whether the system prompt goes through the provider's cache."),
        Field("worst_usd", "float", "The most that the row can cost, in US dollars.", low=0),
        Field("expected_usd", "float", "An estimate of what it will cost, in US dollars.", low=0),
        Field("terms", "json", "On the last row: prices, seal level and input hashes.", nullable=True),
    ),
    key=("line",),
)
