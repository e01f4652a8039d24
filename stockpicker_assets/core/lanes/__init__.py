"""The research desk's columns and evidence: levels, ownership, cash flow, peers, macro and risk.

`columns.add_desk_columns` and `evidence.desk_records` are the two ways in, and Freeze calls both.
"""
