"""From locations to bytes and text: listing, archives, encodings and limits."""
