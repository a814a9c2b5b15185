"""Sweeps: one scenario run over a grid of settings and seeds.

`grid` says what is crossed, `survey` checks it and packs it into a `design` that needs no other
file, `local` and `cluster` run its `point`s, `folder` keeps the results and `table` lays them out.
"""
