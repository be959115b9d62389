# The calls that route to a class: Django REST framework's routers, Flask-RESTful and Flask-RESTX.
languages: [python]

entry_points:
  - kind: route
    patterns: ['.register(1) if 1 ~ … and imports ~ rest_framework', '.add_resource(0)']
    binds_input: true
    returns: handler.json

sources:
  request: ['.api|ns|Namespace|Api.payload']

examples:
  - name: Resources and view sets
    files:
      app.py: |
        import os
        from flask_restx import Namespace, Resource
        probes = Namespace("probes")
        @probes.route("/<host>/<int:count>")
        class Probe(Resource):
            def post(self, host, count):
                os.system(f"ping -c {count} localhost")  # clean: command-injection
                os.system("ping " + host)  # finding: command-injection
                os.system("ping " + probes.payload["host"])  # finding: command-injection
  - name: A serializer's hooks
    files:
      serializers.py: |
        import requests
        from rest_framework import serializers

        class FeedSerializer(serializers.Serializer):
            def validate_url(self, value):
                requests.get(value)  # finding: ssrf

            def describe_url(self, value):
                requests.get(value)  # clean: ssrf

            def create(self, validated_data):
                requests.get(validated_data.get("url"))  # finding: ssrf
