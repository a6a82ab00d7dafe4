"""Stores the shop through Django's ORM."""

import json
import sys

import dj_database_url
import django
import pymysql
from django.conf import settings
from django.db import connection, models

# In place of mysqlclient, which needs a compiler.
pymysql.install_as_MySQLdb()
settings.configure(DATABASES={"default": dj_database_url.parse(sys.argv[1])}, USE_TZ=True)
django.setup()


class Tenant(models.Model):
    id = models.UUIDField(primary_key=True)
    name = models.CharField(max_length=40)

    class Meta:
        app_label = "shop"
        db_table = "tenants"


class Order(models.Model):
    id = models.BigAutoField(primary_key=True)
    tenant = models.ForeignKey(Tenant, on_delete=models.CASCADE)
    reference = models.UUIDField()
    placed_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True)
    due_on = models.DateField()
    pickup_at = models.TimeField()
    total = models.DecimalField(max_digits=10, decimal_places=2)
    weight = models.FloatField(null=True)
    paid = models.BooleanField()

    class Meta:
        app_label = "shop"
        db_table = "orders"


with connection.schema_editor() as editor:
    editor.create_model(Tenant)
    editor.create_model(Order)

shop = json.load(sys.stdin)
for tenant in shop["tenants"]:
    Tenant.objects.create(**tenant)
for order in shop["orders"]:
    Order.objects.create(**order)
