"""The competitive-queuing ν-SVM (Jändel 2010, Figure 3)."""
