"""Research on one company, a review of holdings and the paper portfolio, as runs of the daily graph."""
