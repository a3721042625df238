"""The default method: a blend of several learners that allows for hidden positives and for a lopsided search."""
