"""The rules that hold across processes: the ledger, the leases, the budget, secrets and children."""
