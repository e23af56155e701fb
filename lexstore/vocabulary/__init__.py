"""Ideas, pins, forms and spelling, and the versions that hold them."""
