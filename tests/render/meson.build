programs += [{'name': 'render/raster'}, {'name': 'render/renderer'}, {'name': 'render/controls'}]
