"""Compare: two prints, their paired minutiae, and the cascade that decides."""
