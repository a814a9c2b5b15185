"""What surrounds a machine: its data, its senses and the higher-order brain systems."""
