"""Sweeps: one scenario run over a grid of settings and seeds.

`grid` says what is crossed, and `planning` checks it and packs it into a `design` that needs no
other file. `execution` hands each `point` to a `local` or a `cluster` worker. `folder` keeps the
results, `table` lays them out and `means` sums them up.
"""
