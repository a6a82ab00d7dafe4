-- For wrk: sends the requests of a file, which form feeds end, in a circle. Its last line of output is JSON.
local requests, sent = {}, 0

function init(arguments)
  for each in io.open(arguments[1], "rb"):read("*a"):gmatch("([^\f]+)\f") do
    requests[#requests + 1] = each
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local errors = 0
  for _, count in pairs(summary.errors) do
    errors = errors + count
  end
  print(string.format('{"per_second": %f, "bytes_each": %f, "median_ms": %f, "p99_ms": %f, "errors": %d}',
    summary.requests / summary.duration * 1e6, summary.bytes / summary.requests,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000, errors))
end
