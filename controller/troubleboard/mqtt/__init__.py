"""Telling a broker, and through it Home Assistant, about the game. See docs/mqtt.md."""
