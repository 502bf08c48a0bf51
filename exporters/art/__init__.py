"""Pictures for wargames: counters, maps, tabletops, charts and pages to print.

The input is the small records of `records` and `layout`, which need no Pillow. With the same Pillow release,
the same input gives the same pixels. Systems may compress them to other bytes.
"""
