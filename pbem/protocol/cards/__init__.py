"""Secret cards with no dealer, after Barnett and Smart. docs/protocol-cards.md specifies them."""
