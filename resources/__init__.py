"""All that touches the outside: sources, models, stores, and the rules that govern them.

Child processes import this package, so it and its sub-packages import nothing on their own.
"""
