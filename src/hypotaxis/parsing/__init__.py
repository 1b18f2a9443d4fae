"""From text to trees: sentence ends, atoms, the network and its decoding."""
