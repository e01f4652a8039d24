"""What the weekly digest says. How it is marked up and sent is the channel's business."""
