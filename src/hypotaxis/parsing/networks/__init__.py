"""The parser's networks in torch, and their export to ONNX. The base install never imports them."""
