"""The jobs that the window and the command line share: settings in, a plain result out."""
