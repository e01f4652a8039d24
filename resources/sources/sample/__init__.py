"""The fictional sample market, and the loopback server that serves any market in Upstox's wire format."""
