"""What scripts/checks/check_stops calls, and with what."""
