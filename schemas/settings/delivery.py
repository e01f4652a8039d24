"""What a scheduled run sends, and to whom."""

from schemas.record import Record


class DeliverySettings(Record):
    pass
