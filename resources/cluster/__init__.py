"""A home that many machines share: its stores on S3, and its ledger, leases and accounts in Postgres.

One machine imports only `switch`. The rest needs the `cluster` extra.
"""
