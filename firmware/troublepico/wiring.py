"""How the Pico is wired to the board, and what its lights may draw."""

CLOCK_PIN = 2
# Nothing is wired to SPI0's TX, but left unnamed it takes a default pin, on some builds GP7.
UNUSED_TX_PIN = 3
CHAIN_PIN = 4
LOAD_PIN = 5
BUTTON_PIN = 6
LIGHTS_PIN = 7

LIGHTS_MA = 900
# What one pixel draws at full white.
PIXEL_MA = 60
