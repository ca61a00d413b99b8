"""Opening a demo's page on this machine."""

import threading
import webbrowser


def open_page(url: str) -> None:
    """It opens the page on a thread, since some browsers return only when they are closed."""
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
