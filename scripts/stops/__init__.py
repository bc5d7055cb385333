"""What scripts/check_stops calls, and with what."""
