from tests.page.browser import chromium, open_page
from tests.page.client import serve

__all__ = ["chromium", "open_page", "serve"]
