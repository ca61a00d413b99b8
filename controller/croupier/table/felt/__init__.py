"""Keeping the record true to the felt: the evidence, the record that takes it at its word, and the tracker."""
