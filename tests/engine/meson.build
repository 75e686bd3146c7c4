programs += [{'name': 'engine/measure'}]

drift = files('../support/drift.c')
# With the library's symbols left for the host to supply, as a plug-in may.
drift_plugin = shared_module('drift', drift, include_directories: public_headers)
programs += [
  {'name': 'engine/config'},
  {'name': 'engine/events', 'sources': drift},
  {'name': 'engine/lineage', 'sources': drift},
  {'name': 'engine/model', 'sources': drift, 'depends': drift_plugin, 'threaded': true},
  {'name': 'engine/schedule'},
  {'name': 'engine/selection', 'sources': drift},
  {'name': 'engine/services', 'sources': drift},
  {'name': 'engine/settings', 'sources': drift},
  {'name': 'engine/undo', 'sources': drift},
]
