"""What every layer shares: the column registry, table schemas, records, settings and errors.

Nothing here imports the rest of the project, and nothing here touches a file, a socket or a clock.
"""
