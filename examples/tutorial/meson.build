foreach name : ['1_crawl', '2_graze', '3_evolve', '4_think', 'huddle']
  shared_module(name, name + '.c', kwargs: as_plugin)
endforeach
