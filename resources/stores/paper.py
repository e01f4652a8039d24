"""The paper portfolio's orders."""

from resources.stores.blobs import Blobs
from schemas.paper import PaperBook

KEY = "paper/portfolio.json"


def load_book(blobs: Blobs) -> PaperBook:
    stored = blobs.get(KEY)
    if stored is None:
        return PaperBook()
    return PaperBook.from_stored(stored, f"The paper portfolio {blobs.location(KEY)}")


def save_book(blobs: Blobs, book: PaperBook) -> None:
    blobs.put(KEY, book.to_bytes())
