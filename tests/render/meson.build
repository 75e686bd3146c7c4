programs += [{'name': 'render/raster'}, {'name': 'render/renderer'}, {'name': 'render/controls'}]
programs += {'name': 'render/plain'}
