drift = files('../support/drift.c')
# With the library's symbols left for the host to supply, as a plug-in may.
drift_plugin = shared_module('drift', drift, include_directories: public_headers)
programs += [
  {'name': 'model/config'},
  {'name': 'model/model', 'sources': drift, 'depends': drift_plugin, 'threaded': true},
]
